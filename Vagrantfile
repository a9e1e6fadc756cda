# A Mesos or Dask cluster for the demo. docs/vagrant.md describes it and its variables.
%w[box mesos_check providers settings].each { |name| require_relative "vagrant/host/#{name}" }

settings = Rendler::Settings.new(__dir__)
scripts = "#{Rendler::CHECKOUT}/vagrant"
master = settings.address(0)
start, cluster = {
  "mesos" => ["start-mesos.sh", "#{master}:5050"],
  "dask" => ["start-dask.sh vagrant", "dask://#{master}:8786"]
}.fetch(settings.engine)
# The box is made once, and the master must be up before its agents.
ENV["VAGRANT_NO_PARALLEL"] = "yes"

Vagrant.configure("2") do |config|
  config.vm.box = settings.box || Rendler::Box::NAME
  config.vm.box_url = settings.box_url if settings.box_url
  config.vm.box_check_update = false

  config.vm.synced_folder ".", "/vagrant", disabled: true
  config.vm.synced_folder ".", Rendler::CHECKOUT

  config.trigger.before :up, name: "Prepare" do |trigger|
    trigger.ruby do |_, machine|
      next if machine.id

      Rendler::MesosCheck.new(settings, machine.ui).run if settings.engine == "mesos"
      machine.box ||= Rendler::Box.new(settings, machine).add unless settings.box
    end
  end
  config.trigger.before :up, :reload, :provision, name: "Remember the engine" do |trigger|
    trigger.ruby { settings.remember_engine }
  end

  (0..settings.agents).each do |index|
    name = index.zero? ? "master" : "agent#{index}"
    address = settings.address(index)

    config.vm.define name, primary: index.zero? do |node|
      node.vm.hostname = name
      Rendler::Providers.new(settings, index).configure(node.vm)

      # cloud-init may still be writing apt's sources. A box of one's own need not have it.
      node.vm.provision "boot", type: "shell", inline: "cloud-init status --wait >/dev/null 2>&1 || true"
      if settings.engine == "mesos"
        node.vm.provision "mesos", type: "shell", env: settings.mesos,
                                   inline: "sh #{scripts}/install-mesos.sh"
      end
      node.vm.provision "rendler", type: "shell", inline: "sh #{scripts}/install-rendler.sh vagrant"

      # On every boot, because the address and the size may have changed.
      node.vm.provision "start", type: "shell", run: "always", env: settings.daemons,
                                 inline: "sh #{scripts}/#{start} #{address} #{master}"

      if index.zero?
        node.vm.post_up_message = <<~TEXT
          To run the demo:
            vagrant ssh -c 'cd hostfiles && rendler demo --master #{cluster} && bin/make-pdf'
        TEXT
      end
    end
  end
end
